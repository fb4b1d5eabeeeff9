import { useSyncExternalStore } from "react";
import { useMe } from "./me";

const PREFIX = "postern.draft:";

/** Typing goes on working from here when the tab's storage is full. */
const texts = new Map<string, string>();
const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

function read(key: string): string {
  return texts.get(key) ?? sessionStorage.getItem(key) ?? "";
}

function write(key: string, text: string): void {
  texts.set(key, text);
  try {
    if (text) sessionStorage.setItem(key, text);
    else sessionStorage.removeItem(key);
  } catch {
    // An older text must not come back at a reload.
    sessionStorage.removeItem(key);
  }
  listeners.forEach((listener) => listener());
}

export type SetDraft = (next: string | ((current: string) => string)) => void;

/**
 * Like `useState("")`, but the text outlives its component and a reload, for this tab, workspace and person.
 * The setter works after unmounting too. Never keep a secret in it.
 */
export function useDraft(name: string): [string, SetDraft] {
  const { workspace, user } = useMe();
  const key = `${PREFIX}${workspace.id}:${user.id}:${name}`;
  return [
    useSyncExternalStore(subscribe, () => read(key)),
    (next) => write(key, typeof next === "string" ? next : next(read(key))),
  ];
}

function dropWhere(isMeant: (key: string) => boolean): void {
  for (const key of [...texts.keys(), ...Object.keys(sessionStorage)]) if (isMeant(key)) write(key, "");
}

/** Drops this tab's drafts in one workspace, or in all. */
export function dropDrafts(workspaceId = ""): void {
  dropWhere((key) => key.startsWith(PREFIX + workspaceId));
}

/** Drops this tab's drafts whose names end with one of these ids. */
export function dropDraftsAbout(ids: string[]): void {
  dropWhere((key) => key.startsWith(PREFIX) && ids.some((id) => key.endsWith(id)));
}
