import { matchesEventType } from "@/lib/whatsapp/subscriptions";

interface NamedType {
  name: string;
  family: string;
}

/** Takes `types` out of a subscription. A family that loses a member is spelled out. */
export function withoutTypes(patterns: string[], types: NamedType[], catalogue: NamedType[]): string[] {
  const isTakenOut = (name: string): boolean => types.some((type) => type.name === name);
  return patterns.flatMap((pattern) => {
    const covered = catalogue.map(({ name }) => name).filter((name) => matchesEventType([pattern], name));
    return covered.some(isTakenOut) ? covered.filter((name) => !isTakenOut(name)) : [pattern];
  });
}

/** Adds a group. A family that lies wholly inside it goes in as `family.*`, which takes its future types too. */
export function withGroup(patterns: string[], group: NamedType[], catalogue: NamedType[]): string[] {
  const added = group.map(({ name, family }) =>
    catalogue.every((type) => type.family !== family || group.includes(type)) ? `${family}.*` : name,
  );
  return [...new Set([...withoutTypes(patterns, group, catalogue), ...added])];
}
