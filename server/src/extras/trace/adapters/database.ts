import sqlite, { type Database } from 'node-sqlite3-wasm';
import type { StoredGraph } from '../app/graph-store';
import { type Entity, type Fact, type Graph, keyOf } from '../core/graph';

// A crash in the middle leaves no stamp, and so a file that is rebuilt. That makes a journal needless.
const schema = `
  PRAGMA journal_mode = OFF;
  PRAGMA synchronous = OFF;
  CREATE TABLE entity (id TEXT PRIMARY KEY, type TEXT NOT NULL, key TEXT NOT NULL, label TEXT) STRICT;
  CREATE TABLE fact (
    subject TEXT NOT NULL REFERENCES entity, relation TEXT NOT NULL, object TEXT NOT NULL REFERENCES entity,
    detail TEXT, source TEXT NOT NULL, time TEXT NOT NULL, confidence TEXT NOT NULL
  ) STRICT;
  CREATE TABLE stamp (value TEXT NOT NULL) STRICT;`;
const indexes = 'CREATE INDEX fact_subject ON fact (subject); CREATE INDEX fact_object ON fact (object);';

export const isDatabaseFault = (error: unknown): error is Error => error instanceof sqlite.SQLite3Error;

export function writeDatabase(path: string, { entities, facts }: Graph, stamp: string): void {
  const database = new sqlite.Database(path);
  const insert = (sql: string, rows: readonly (string | null)[][]): void => {
    const statement = database.prepare(sql);
    try {
      for (const row of rows) statement.run(row);
    } finally {
      statement.finalize();
    }
  };
  try {
    database.exec(`${schema} BEGIN;`);
    insert(
      'INSERT INTO entity VALUES (?, ?, ?, ?)',
      entities.map(({ id, type, label }) => [id, type, keyOf(id), label]),
    );
    insert(
      'INSERT INTO fact VALUES (?, ?, ?, ?, ?, ?, ?)',
      facts.map(({ subject, relation, object, detail, source, time, confidence }) => [
        subject,
        relation,
        object,
        detail,
        source,
        time,
        confidence,
      ]),
    );
    database.exec(`${indexes} COMMIT;`);
    database.run('INSERT INTO stamp VALUES (?)', [stamp]);
  } finally {
    database.close();
  }
}

/** Throws a database fault, too, for a file that is not sound or not of this stamp. */
export async function readDatabase<T>(
  path: string,
  stamp: string,
  work: (graph: StoredGraph) => T | Promise<T>,
): Promise<T> {
  const database = new sqlite.Database(path, { readOnly: true, fileMustExist: true });
  try {
    // Taking the file's lock once spares each query from taking it.
    database.exec('BEGIN');
    const isSound =
      database.get('SELECT value FROM stamp')?.value === stamp &&
      database.get('PRAGMA quick_check(1)')?.quick_check === 'ok';
    if (!isSound) throw new sqlite.SQLite3Error('it is out of date or corrupt');
    return await work(storedGraph(database));
  } finally {
    database.close();
  }
}

function storedGraph(database: Database): StoredGraph {
  const entities = (clause: string, ...values: string[]): Entity[] =>
    database.all(`SELECT id, type, label FROM entity ${clause}`, values) as unknown as Entity[];
  const facts = (clause: string, ...values: string[]): Fact[] =>
    database.all(`SELECT * FROM fact ${clause} ORDER BY time, rowid`, values) as unknown as Fact[];
  return {
    entity: id => entities('WHERE id = ?', id)[0],
    factsFrom: id => facts('WHERE subject = ?', id),
    factsTo: id => facts('WHERE object = ?', id),
    named: name =>
      entities(
        `WHERE lower(?1) IN (lower(id), lower(key))
          OR type = 'run' AND lower(?1) IN (substr(key, -6), 'run:' || substr(key, -6)) ORDER BY id`,
        name,
      ),
    // LIKE would take "%" and "_" in a name for wildcards.
    startingWith: prefix =>
      entities(
        `WHERE instr(lower(key), lower(?1)) = 1 OR instr(?1, ':') AND instr(lower(id), lower(?1)) = 1
          ORDER BY id LIMIT 10`,
        prefix,
      ),
    everything: () => ({ entities: entities('ORDER BY id'), facts: facts('') }),
  };
}
