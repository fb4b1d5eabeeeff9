import { redirect } from "next/navigation";
import { withQuery, type QueryParams } from "@/components/api/urls";

/** Emails of earlier releases link here. */
export default async function AlertSettingsPage({
  searchParams,
}: {
  searchParams: Promise<QueryParams>;
}): Promise<never> {
  redirect(withQuery("/alerts", await searchParams));
}
