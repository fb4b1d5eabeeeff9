import type { Metadata } from "next";

export { CataloguePage as default } from "@/components/catalogue/catalogue-page";

export const metadata: Metadata = { title: "Event catalogue" };
