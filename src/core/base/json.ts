/** Helpers for reading JSON that another program wrote, in which any field may be missing or of another type. */
export type JsonObject = Record<string, unknown>;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

export function asObject(value: unknown): JsonObject {
  return isObject(value) ? value : {};
}

export function asObjects(value: unknown): JsonObject[] {
  return Array.isArray(value) ? value.filter(isObject) : [];
}

/** The value if it is a string with something in it. */
export function asText(value: unknown): string | undefined {
  return typeof value === 'string' && value !== '' ? value : undefined;
}

/** Reads an ISO time as milliseconds since 1970. */
export function asTime(value: unknown): number | undefined {
  return (typeof value === 'string' && Date.parse(value)) || undefined;
}

/** The object in a JSON text; undefined for broken JSON or another kind of value. */
export function parseObject(text: string): JsonObject | undefined {
  const value = parseJson(text);
  return isObject(value) ? value : undefined;
}

/** Undefined for a text that is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Reads milliseconds since 1970, if a date can hold them. */
export function asEpoch(value: unknown): number | undefined {
  return (typeof value === 'number' && value > 0 && new Date(value).getTime()) || undefined;
}
