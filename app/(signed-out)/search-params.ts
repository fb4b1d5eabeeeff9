export interface SignedOutPageProps {
  searchParams: Promise<Record<string, string | string[] | undefined>>;
}

export async function searchParam(
  { searchParams }: SignedOutPageProps,
  name: string,
): Promise<string | undefined> {
  return [(await searchParams)[name]].flat()[0];
}
