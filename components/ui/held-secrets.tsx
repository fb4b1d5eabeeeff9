"use client";

import { useEffect, useRef, useState, useSyncExternalStore, type ReactNode } from "react";
import { Button } from "./button";
import { Dialog, DialogFooter } from "./dialog";
import { ShownOnce } from "./shown-once";

interface HeldSecret {
  label: string;
  value: string;
  /** The component that was to show it has gone. */
  isStranded: boolean;
}

// The secrets that have been shown once and not yet stored. They are in memory only.
const NONE: HeldSecret[] = [];
let held = NONE;
const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => void listeners.delete(listener);
}

function replace(before: HeldSecret | undefined, after?: HeldSecret): void {
  held = [...held.filter((secret) => secret !== before), ...(after ? [after] : [])];
  listeners.forEach((listener) => listener());
}

export function useHeldSecrets(): HeldSecret[] {
  return useSyncExternalStore(
    subscribe,
    () => held,
    () => NONE,
  );
}

/**
 * `useState` for an answer with a secret that cannot be read again. Set it to `undefined` once the person has
 * stored it. Until then, unloading the page asks first, and if the component goes, as it does on Back, even
 * before the answer comes, `StrandedSecrets` shows the secret.
 */
export function useShownOnce<Answer>(
  label: string,
  secretOf: (answer: Answer) => string | undefined,
): [Answer | undefined, (answer: Answer | undefined) => void] {
  const [answer, setAnswer] = useState<Answer>();
  const mine = useRef<HeldSecret>(undefined);
  const isMounted = useRef(false);

  useEffect(() => {
    isMounted.current = true;
    return () => {
      isMounted.current = false;
      if (mine.current) replace(mine.current, { ...mine.current, isStranded: true });
      mine.current = undefined;
    };
  }, []);

  function hold(next: Answer | undefined): void {
    const value = next === undefined ? undefined : secretOf(next);
    const secret = value ? { label, value, isStranded: !isMounted.current } : undefined;
    replace(mine.current, secret);
    mine.current = secret;
    setAnswer(next);
  }
  return [answer, hold];
}

/** Mounted once, above every page. */
export function StrandedSecrets(): ReactNode {
  const secrets = useHeldSecrets();
  const isHolding = secrets.length > 0;
  useEffect(() => {
    if (!isHolding) return;
    const askFirst = (event: Event): void => event.preventDefault();
    addEventListener("beforeunload", askFirst);
    return () => removeEventListener("beforeunload", askFirst);
  }, [isHolding]);

  const secret = secrets.find(({ isStranded }) => isStranded);
  if (!secret) return null;
  return (
    <Dialog open onOpenChange={() => undefined} dismissible={false} title={`Store the ${secret.label} first`}>
      <ShownOnce value={secret.value} label={secret.label}>
        The page that made it has closed, and it cannot be read again.
      </ShownOnce>
      <DialogFooter>
        <Button variant="primary" onClick={() => replace(secret)}>
          I have stored the {secret.label}
        </Button>
      </DialogFooter>
    </Dialog>
  );
}
