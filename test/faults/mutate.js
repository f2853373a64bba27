/** The value with one of its fields, at any depth, replaced. Each step chooses a key. */
export function mutate(value, [step, ...steps], replacement) {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  if (step === undefined || keys.length === 0) return replacement;
  const key = keys[step % keys.length];
  return Object.assign(structuredClone(value), { [key]: mutate(value[key], steps, replacement) });
}

/** The steps to every field of a value, at any depth. */
export function listPaths(value) {
  const fields = typeof value === 'object' && value !== null ? Object.values(value) : [];
  return fields.flatMap((field, step) => [[step], ...listPaths(field).map((steps) => [step, ...steps])]);
}
