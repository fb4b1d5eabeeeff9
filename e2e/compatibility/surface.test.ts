import { beforeAll, expect, test } from "vitest";
import { recordedVersions, releaseOf } from "./releases";
import { describeSurface, type Surface } from "./surface/describe-surface";
import { findBreaks } from "./surface/find-breaks";

let present: Surface;
beforeAll(async () => {
  present = await describeSurface();
});

test.each(recordedVersions())("nothing that %s offered has gone, changed or become required", (version) => {
  expect(findBreaks(releaseOf(version).json<Surface>("surface"), present)).toEqual([]);
});
