// Embeds one project of a home: node embed-project.mjs HOME FOLDER
// Recall compares only the project's own vectors, so the rest of the home, which would take hours, gets none.
import { importSource } from './import-source.mjs';
import { MODELS } from './timing.mjs';

const [userHome, cwd] = process.argv.slice(2);
const core = await importSource(
  ...['store/app', 'store/projects/identify', 'store/vectors/vector-store'].map((path) => `core/${path}.ts`),
  ...['embed-entries', 'find-model'].map((path) => `core/models/embed/${path}.ts`),
);
const app = core.openApp({ userHome, cwd, variables: { AML_MODELS_DIR: MODELS }, now: Date.now });
const model = core.findReadyModel(app);
if (!model) throw new Error(`There is no model in ${MODELS}; run aml embed, and set AML_MODELS_DIR.`);
const embedder = await model.open('few');
const space = await core.measureSpace(embedder);
core.adoptSpace(app.db, space);
const messages = app.db.column(
  'SELECT id FROM messages WHERE project_id = ? AND id NOT IN (SELECT id FROM message_vectors)',
  core.findProject(app, cwd).id,
);
const memories = core.listUnembedded(app.db, 'memory');
await core.embedBacklog(app.db, embedder, space, { memories, messages, outdated: [] });
await embedder.close();
app.db.close();
