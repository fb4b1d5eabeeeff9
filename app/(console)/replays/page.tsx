import type { Metadata } from "next";

export { ReplaysPage as default } from "@/components/replays/replays-page";

export const metadata: Metadata = { title: "Replays" };
