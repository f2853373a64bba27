// Whether prose speaks of a file. Paths are from the top of a project, with forward slashes.

/** Matches names that many files of one project have, and plain words, which need their folder to mean one file. */
const COMMON_NAME = /^(?:(?:index|main|mod|lib|__init__|page|route|layout|types|utils|readme)\.\w+|[a-z]+)$|^README/;

/** Matches a folder of other people's code. */
const VENDORED = /(?:^|\/)(?:vendor|node_modules|third[_-]?party|site-packages)\//;

interface Surroundings {
  /** The text is about this file's surroundings, so that even a common name means it. */
  isKnown?: boolean;
  /** Whether the project has this path at its top. */
  exists?(path: string): boolean;
}

export function namesFile(text: string, path: string, { isKnown = false, exists }: Surroundings = {}): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return listMentions(text, name, /^(?![\w/-]|\.\w)/).some((written) =>
    written === name
      ? (!COMMON_NAME.test(name) || (name.includes('.') && (isKnown || name === path))) &&
        (isKnown || means(name, path))
      : means(written, path, exists) || (path.includes('/') && written.endsWith(`/${path}`)),
  );
}

/** Whether a text names a folder that holds the file, as in `db/migrations/` or `proto/*.go`. */
export function namesFolderOf(text: string, path: string, { exists }: Surroundings = {}): boolean {
  const folders = path.split('/').slice(0, -1);
  return folders.some((name, at) => {
    const above = `${folders.slice(0, at + 1).join('/')}/`;
    return listMentions(text, `${name}/`, /^(?![\w@[-]|\.\w)/).some((written) => means(written, above, exists));
  });
}

/** The end of a path means that path, unless it is the whole of another, or the rest leads into other people's code. */
function means(written: string, path: string, exists?: Surroundings['exists']): boolean {
  if (written === path) return true;
  return path.endsWith(`/${written}`) && !VENDORED.test(path.slice(0, -written.length)) && !exists?.(written);
}

/** Each place where a name stands, together with the folders that are written before it. */
function listMentions(text: string, name: string, next: RegExp): string[] {
  const mentions: string[] = [];
  for (let at = name ? text.indexOf(name) : -1; at >= 0; at = text.indexOf(name, at + 1)) {
    const [before = ''] = /[\w.@/\\-]*$/.exec(text.slice(Math.max(0, at - 200), at)) ?? [];
    if (next.test(text.slice(at + name.length, at + name.length + 2)))
      mentions.push(`${before}${name}`.replaceAll('\\', '/').replace(/^(?:@|\.\/)/, ''));
  }
  return mentions;
}
