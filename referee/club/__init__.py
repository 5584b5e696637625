"""Players, their records, and competitions. Pure: functions over what stored matches came to."""
