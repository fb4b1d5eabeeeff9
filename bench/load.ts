import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "undici";
import { META_SIGNATURE_HEADER, signAsMeta } from "@/lib/base/signing/meta-signature";
import type { Traffic } from "./traffic";

export const CONNECTIONS = 64;

export interface Target {
  ingestUrl: string;
  appSecret: string;
  traffic: Traffic;
}

export interface Poster {
  /** Gives the status, or 0 when the connection failed. */
  post(body: string): Promise<number>;
  close(): Promise<void>;
}

export function openPoster({ ingestUrl, appSecret }: Target, connections = CONNECTIONS): Poster {
  const { origin, pathname } = new URL(ingestUrl);
  const pool = new Pool(origin, { connections });
  return {
    post: (body) =>
      new Promise((resolve) => {
        let status = 0;
        const headers = {
          "content-type": "application/json",
          [META_SIGNATURE_HEADER]: signAsMeta(appSecret, body),
        };
        pool.dispatch(
          { path: pathname, method: "POST", headers, body },
          {
            onRequestStart() {},
            onResponseStart: (_, answered) => void (status = answered),
            onResponseEnd: () => resolve(status),
            onResponseError: () => resolve(status),
          },
        );
      }),
    close: () => pool.close(),
  };
}

export async function postOrThrow(poster: Poster, body: string): Promise<void> {
  const status = await poster.post(body);
  if (status !== 200) throw new Error(`A POST was answered ${status}.`);
}

/** Each connection sends its next POST as soon as the last is acknowledged. */
export async function sendFlatOut(target: Target, count: number): Promise<void> {
  const poster = openPoster(target);
  let left = count;
  const connection = async (): Promise<void> => {
    while (left-- > 0) await postOrThrow(poster, target.traffic.next().body);
  };
  await Promise.all(Array.from({ length: CONNECTIONS }, connection));
  await poster.close();
}

export interface Timetable {
  /** By event index, on `performance.now()`. */
  dueAt: Map<number, number>;
  acknowledgedAfterMs: number[];
}

/** Sends by the clock, and times each POST from when it was due, so that a stall counts for all that it held up. */
export async function sendAtRate(target: Target, perSecond: number, count: number): Promise<Timetable> {
  const poster = openPoster(target);
  const timetable: Timetable = { dueAt: new Map(), acknowledgedAfterMs: [] };
  const posts: Promise<unknown>[] = [];
  const startedAt = performance.now();
  while (posts.length < count) {
    const dueAt = startedAt + (posts.length / perSecond) * 1000;
    while (dueAt > performance.now()) await sleep(1);
    const { index, body } = target.traffic.next();
    timetable.dueAt.set(index, dueAt);
    posts.push(
      postOrThrow(poster, body).then(() => timetable.acknowledgedAfterMs.push(performance.now() - dueAt)),
    );
  }
  await Promise.all(posts);
  await poster.close();
  return timetable;
}
