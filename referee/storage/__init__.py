"""What is kept between runs: matches, and calibration profiles."""
