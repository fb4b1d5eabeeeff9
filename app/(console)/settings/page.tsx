import { redirect } from "next/navigation";
import { withQuery, type QueryParams } from "@/components/api/urls";

export default async function SettingsPage({
  searchParams,
}: {
  searchParams: Promise<QueryParams>;
}): Promise<never> {
  redirect(withQuery("/settings/retention", await searchParams));
}
