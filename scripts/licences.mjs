// Writes the licences that must go with the programs into the named folder.

import { execFileSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const output = (program, ...words) => execFileSync(program, words, { encoding: 'utf8', maxBuffer: 1 << 28 });

/** The crates that are linked into the programs on this platform. */
function crates() {
  const tree = output('cargo', 'tree', '--locked', '--workspace', '--edges=normal,no-proc-macro', '--prefix=none');
  const linked = new Set(tree.split('\n').map((line) => line.split(' ', 2).join(' ')));
  const host = output('rustc', '--print', 'host-tuple').trim();
  const { packages } = JSON.parse(
    output('cargo', 'metadata', '--locked', '--format-version=1', `--filter-platform=${host}`),
  );
  return packages
    .filter(({ source, name, version }) => source && linked.has(`${name} v${version}`))
    .map((crate) => ({ ...crate, folder: dirname(crate.manifest_path) }));
}

/** The npm packages that the window is built from. */
function nodePackages() {
  return Object.entries(JSON.parse(readFileSync('package-lock.json', 'utf8')).packages)
    .filter(([folder, { dev }]) => folder && !dev && !folder.includes('@duckdb/') && existsSync(folder))
    .map(([folder, found]) => ({ ...found, folder, name: folder.split('node_modules/').at(-1) }));
}

/** Each distinct text once, under the packages that carry it. */
function notices(packages) {
  const carriers = new Map();
  for (const { name, version, license, folder } of packages) {
    const texts = readdirSync(folder, { withFileTypes: true })
      .filter((entry) => entry.isFile() && /^(licen[cs]e|copying|notice)/i.test(entry.name))
      .map((file) => readFileSync(join(folder, file.name), 'utf8').trim());
    for (const text of texts.length ? texts : ['These packages name their licence, and carry no text of it.']) {
      carriers.set(text, [...(carriers.get(text) ?? []), `${name} ${version} (${license})`]);
    }
  }
  return [...carriers].map(([text, names]) => `${names.join('\n')}\n\n${text}\n`).join(`\n${'='.repeat(80)}\n\n`);
}

const folder = process.argv[2];
mkdirSync(folder, { recursive: true });
copyFileSync('LICENSE', join(folder, 'LICENSE'));
copyFileSync('node_modules/@duckdb/node-bindings/LICENSE', join(folder, 'DUCKDB-LICENSE'));
copyFileSync('src-tauri/crates/report/FONT-LICENSE', join(folder, 'FONT-LICENSE'));
writeFileSync(join(folder, 'THIRD-PARTY-LICENSES'), notices([...crates(), ...nodePackages()]));
