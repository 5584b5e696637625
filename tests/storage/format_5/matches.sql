BEGIN TRANSACTION;
CREATE TABLE competitions (id TEXT PRIMARY KEY, competition TEXT NOT NULL, changed TEXT NOT NULL);
CREATE TABLE entries (
        match INTEGER NOT NULL REFERENCES matches ON DELETE CASCADE,
        place INTEGER NOT NULL,
        entry TEXT NOT NULL,
        PRIMARY KEY (match, place)
    );
INSERT INTO "entries" VALUES(1,0,'{"kind":"added","fields":{"time_s":10.001,"words":[{"kind":"run","fields":{"points":7}}],"is_earlier":false,"stands_for":"shot","is_from_paper":false,"side":0,"follows":null}}');
INSERT INTO "entries" VALUES(1,1,'{"kind":"added","fields":{"time_s":20.001,"words":[{"kind":"run","fields":{"points":2}}],"is_earlier":false,"stands_for":"shot","is_from_paper":false,"side":1,"follows":null}}');
INSERT INTO "entries" VALUES(1,2,'{"kind":"said","fields":{"number":1,"words":[{"kind":"match_over","fields":{"over":true,"given_up_by":0}}],"by_players":true,"time_s":30}}');
CREATE TABLE matches (
        id INTEGER PRIMARY KEY AUTOINCREMENT,
        started TEXT NOT NULL,
        changed TEXT,
        refereed TEXT,
        game TEXT NOT NULL,
        setup TEXT NOT NULL,
        scene TEXT NOT NULL,
        origin TEXT NOT NULL,
        result TEXT NOT NULL,
        recording TEXT,
        first_shot_s INTEGER
    , is_paused INTEGER NOT NULL DEFAULT 0, log INTEGER REFERENCES matches ON DELETE CASCADE, part INTEGER NOT NULL DEFAULT 0, is_current INTEGER NOT NULL DEFAULT 1, is_deleted INTEGER NOT NULL DEFAULT 0, played TEXT, counts INTEGER, competition TEXT, filed TEXT, named TEXT, ruled TEXT);
INSERT INTO "matches" VALUES(1,'2027-01-02T12:54:08.132645+00:00','2027-01-02T12:54:08.178057+00:00',NULL,'libre','{"players":["Ann","Zo\u00eb"],"target":[20,15],"edition":3}','{"kind":"table","fields":{"table":{"camera":{"lens":{"size":[1280,720],"focal_px":1280.0,"centre_px":[639.5,359.5],"bend":0.0,"skew":[0.0,0.0]},"rotation":[3.141592653589793,0.0,0.0],"translation_mm":[0.0,0.0,3000.0]},"length_mm":2300.0,"cushion_mm":50.0,"error_mm":0.0,"aspect":2.0,"give_mm":[0.0,0.0,0.0,0.0],"is_confirmed":true,"is_length_sure":true},"palette":{"cloth":[100,110,90],"balls":[[205,122,130],[170,60,155],[85,108,200]],"is_picked":false}}}','{"source":null,"files":[],"from_s":0.0,"to_s":null,"upload_name":null}','{"sides":["Ann","Zo\u00eb"],"scores":[7,2],"status":"won","records":[{"player":"Ann","matches":1,"finished":1,"wins":0,"statistics":[{"label":{"code":"sheet.average","values":{}},"count":7,"out_of":1,"kind":"average"},{"label":{"code":"sheet.high_run","values":{}},"count":7,"out_of":null,"kind":"best"},{"label":{"code":"sheet.scoring_shots","values":{}},"count":7,"out_of":8,"kind":"sum"},{"label":{"code":"sheet.fouls","values":{}},"count":0,"out_of":null,"kind":"sum"}]},{"player":"Zo\u00eb","matches":1,"finished":1,"wins":1,"statistics":[{"label":{"code":"sheet.average","values":{}},"count":2,"out_of":1,"kind":"average"},{"label":{"code":"sheet.high_run","values":{}},"count":2,"out_of":null,"kind":"best"},{"label":{"code":"sheet.scoring_shots","values":{}},"count":2,"out_of":3,"kind":"sum"},{"label":{"code":"sheet.fouls","values":{}},"count":0,"out_of":null,"kind":"sum"}]}],"span_s":[10.001,20.001],"winners":[1],"totals":[{"innings":1,"high_run":7,"twenties":0},{"innings":1,"high_run":2,"twenties":0}],"is_contest":true}',NULL,NULL,0,1,0,1,0,'2027-01-02',NULL,NULL,NULL,NULL,'2027-01-02T12:54:08.197551+00:00');
CREATE TABLE pictures (
        match INTEGER PRIMARY KEY REFERENCES matches ON DELETE CASCADE,
        jpeg BLOB NOT NULL
    );
CREATE TABLE renamings (id INTEGER PRIMARY KEY, renaming TEXT NOT NULL);
CREATE TABLE room (filling BLOB);
CREATE INDEX starts ON matches (started);
CREATE UNIQUE INDEX parts ON matches (log, part);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('matches',1);
COMMIT;
PRAGMA user_version = 5;
