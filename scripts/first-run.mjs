// `npm start`: reads this machine's history and shows the latest of it, or the demo where there is none.
import { execFileSync } from 'node:child_process';
import { fileURLToPath } from 'node:url';

const script = fileURLToPath(new URL('../dist/aml.cjs', import.meta.url));
const aml = (args, stdio = 'inherit') => execFileSync(process.execPath, [script, ...args], { stdio });

aml(['ingest']);
const { sessions } = JSON.parse(aml(['stats', '--json'], 'pipe'));
console.log();
aml(sessions > 0 ? ['sessions', '--limit', '5'] : ['demo']);
console.log('\nTo have the aml command everywhere: npm link. Then try: aml search WORDS, aml wrap claude');
