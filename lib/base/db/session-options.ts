export type SessionSettings = Record<string, string | number>;

/** The server acts on these before a session's first statement, so no statement can set them. */
const START_ONLY = /^(log_(dis)?connections|(session|local)_preload_libraries)$/;
/** Words end at a space that has no backslash before it. `-c` takes the next word with it. */
const OPTION = /(?:-c\s+)?(?:\\.|\S)+/g;
const SETTING = /^(?:-c\s*|--)([\w.-]+)=(.*)$/s;

/**
 * Reads libpq's `options`, such as `-c search_path=app --work-mem=8MB`. `rest` is what only the start of a
 * connection can carry, such as the word by which a host's proxy finds the server.
 */
export function readOptions(options: string): { settings: SessionSettings; rest: string } {
  const settings: SessionSettings = {};
  const rest: string[] = [];
  for (const option of options.match(OPTION) ?? []) {
    const [, spelling = "", value = ""] = SETTING.exec(option) ?? [];
    const name = spelling.replaceAll("-", "_").toLowerCase();
    if (name === "" || START_ONLY.test(name)) rest.push(option);
    else settings[name] = value.replace(/\\(.)/gs, "$1");
  }
  return { settings, rest: rest.join(" ") };
}
