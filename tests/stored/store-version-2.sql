-- The service's store as version 2 wrote it, with version-1.json as the parsed document. Never edit it.
BEGIN TRANSACTION;
CREATE TABLE documents (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        added TEXT NOT NULL,
        contract INTEGER,
        pages INTEGER NOT NULL,
        medium TEXT NOT NULL,
        ready INTEGER NOT NULL DEFAULT 0,
        reviewed INTEGER NOT NULL DEFAULT 0,
        revision INTEGER NOT NULL DEFAULT 0,
        corrections INTEGER NOT NULL DEFAULT 0,
        labels TEXT NOT NULL DEFAULT '[]',
        warning TEXT
    );
INSERT INTO "documents" VALUES('d1','agreement.pdf','2027-01-02T11:08:28+00:00',NULL,2,'pdf',1,0,3,1,'["duration","name"]','note.pdf: page 2: no usable text');
CREATE TABLE jobs (
        id TEXT PRIMARY KEY,
        kind TEXT NOT NULL,
        document TEXT REFERENCES documents ON DELETE CASCADE,
        state TEXT NOT NULL DEFAULT 'queued',
        request TEXT,
        error TEXT
    );
INSERT INTO "jobs" VALUES('df27c26f157b3de6','parse','d1','done','null','null');
INSERT INTO "jobs" VALUES('dd19483c2563a311','train',NULL,'running','{"method":"boosted","effort":1.0,"apply":true}','null');
CREATE TABLE models (id TEXT PRIMARY KEY, model TEXT NOT NULL);
INSERT INTO "models" VALUES('m1','{"id":"m1","trained":"2027-01-02T11:08:28+00:00","method":"boosted","applied":true,"documents":["d1"],"lessons":[{"task":"labels","used":true,"folds":3,"figures":[{"name":"name","examples":3,"f1":0.5,"shipped_f1":null}],"rules":"name: is the title","notes":[]}]}');
CREATE TABLE reasons (
        document TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
        model TEXT NOT NULL REFERENCES models ON DELETE CASCADE,
        reasons TEXT NOT NULL
    );
INSERT INTO "reasons" VALUES('d1','m1','[{"block":"b1","label":"name","given":true,"score":0.9,"evidence":["is the title"]}]');
CREATE TABLE steps (
        number INTEGER PRIMARY KEY,
        document TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
        undone INTEGER NOT NULL DEFAULT 0,
        step TEXT NOT NULL
    );
INSERT INTO "steps" VALUES(1,'d1',0,'{"hunks":[{"start":0,"old":[{"id":"b1","role":"heading","text":"1. Term.","parent":null,"zone":"body","number":"1","run_in":true,"labels":["duration"],"confidence":0.98,"regions":[{"page":1,"box":[72.0,90.0,112.5,101.0]}],"lines":[{"start":0,"end":8,"page":1,"box":[72.0,90.0,112.5,101.0]}],"spans":[{"start":0,"end":8,"font":"Times-Bold","size":11.0,"bold":true,"underline":true}],"cells":[],"caption_of":null,"note_marks":[]}],"new":[{"id":"b1","role":"heading","text":"1. Term.","parent":null,"zone":"body","number":"1","run_in":true,"labels":["duration","name"],"confidence":0.98,"regions":[{"page":1,"box":[72.0,90.0,112.5,101.0]}],"lines":[{"start":0,"end":8,"page":1,"box":[72.0,90.0,112.5,101.0]}],"spans":[{"start":0,"end":8,"font":"Times-Bold","size":11.0,"bold":true,"underline":true}],"cells":[],"caption_of":null,"note_marks":[]}]}],"corrected":{"b1":[[],["labels"]]},"pages":null}');
INSERT INTO "steps" VALUES(2,'d1',1,'{"hunks":[{"start":0,"old":[{"id":"b1","role":"heading","text":"1. Term.","parent":null,"zone":"body","number":"1","run_in":true,"labels":["duration","name"],"confidence":0.98,"regions":[{"page":1,"box":[72.0,90.0,112.5,101.0]}],"lines":[{"start":0,"end":8,"page":1,"box":[72.0,90.0,112.5,101.0]}],"spans":[{"start":0,"end":8,"font":"Times-Bold","size":11.0,"bold":true,"underline":true}],"cells":[],"caption_of":null,"note_marks":[]},{"id":"b2","role":"list_item","text":"(a) one year","parent":"b1","zone":null,"number":"(a)","run_in":false,"labels":[],"confidence":1.0,"regions":[{"page":1,"box":[116.0,90.0,170.0,101.0]}],"lines":[{"start":0,"end":12,"page":1,"box":[116.0,90.0,170.0,101.0]}],"spans":[{"start":0,"end":4,"font":"Times-Italic","size":11.0,"italic":true,"link":"https://example.org/"},{"start":4,"end":12,"font":"Times-Roman","size":11.0,"color":"#ff0000","struck":true,"hidden":true}],"cells":[],"caption_of":null,"note_marks":[]}],"new":[{"id":"b1","role":"paragraph","text":"1. Term.","parent":null,"zone":"body","number":null,"run_in":false,"labels":["duration","name"],"confidence":1.0,"regions":[{"page":1,"box":[72.0,90.0,112.5,101.0]}],"lines":[{"start":0,"end":8,"page":1,"box":[72.0,90.0,112.5,101.0]}],"spans":[{"start":0,"end":8,"font":"Times-Bold","size":11.0,"bold":true,"underline":true}],"cells":[],"caption_of":null,"note_marks":[]},{"id":"b2","role":"list_item","text":"(a) one year","parent":null,"zone":null,"number":"(a)","run_in":false,"labels":[],"confidence":1.0,"regions":[{"page":1,"box":[116.0,90.0,170.0,101.0]}],"lines":[{"start":0,"end":12,"page":1,"box":[116.0,90.0,170.0,101.0]}],"spans":[{"start":0,"end":4,"font":"Times-Italic","size":11.0,"italic":true,"link":"https://example.org/"},{"start":4,"end":12,"font":"Times-Roman","size":11.0,"color":"#ff0000","struck":true,"hidden":true}],"cells":[],"caption_of":null,"note_marks":[]}]}],"corrected":{"b1":[["labels"],["labels","role"]],"b2":[[],["level"]]},"pages":null}');
CREATE INDEX steps_by_document ON steps (document, undone);
CREATE INDEX jobs_by_document ON jobs (document);
CREATE INDEX jobs_by_state ON jobs (state);
COMMIT;
PRAGMA user_version = 2;
