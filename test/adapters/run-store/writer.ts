// Appends pairs of events to the store's only run, starting it if there is none, and prints each acknowledgement.
import { writeSync } from 'node:fs';
import { openRunStore } from '../../../server/src/adapters/run-store/disk-run-store';

const [directory, writer, turns, size = '0'] = process.argv.slice(2);
const store = openRunStore(directory);

// With this handled, a write past the file size limit fails as it would on a full disk.
if (process.platform !== 'win32') process.on('SIGXFSZ', () => {});

try {
  for (let turn = 0; turn < Number(turns); turn++) {
    await store.transaction(async transaction => {
      const { id } = (await transaction.readAll())[0] ?? (await transaction.create({ type: 'started' }));
      const artifact = await transaction.addArtifact(id, `${writer} ${turn}`);
      await transaction.append(id, [
        { type: 'opened', writer, turn, artifact },
        { type: 'closed', writer, turn, padding: 'é'.repeat(Number(size)) },
      ]);
    });
    writeSync(1, `${turn}\n`);
  }
} catch (error) {
  writeSync(1, `${error.code}: ${error.message}\n`);
  process.exitCode = 2;
}
