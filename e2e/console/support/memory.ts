import type { Page } from "@playwright/test";

/** Everything that the page could give back later: its markup, URL, history, storage and TanStack's caches. */
export function everythingKept(page: Page) {
  return page.evaluate(() => {
    const main: any = document.querySelector("main");
    let fiber = main[Object.keys(main).find((key) => key.startsWith("__reactFiber"))!];
    while (!fiber.memoizedProps?.client?.getQueryCache) fiber = fiber.return;
    const { client } = fiber.memoizedProps;
    const cached = [...client.getQueryCache().getAll(), ...client.getMutationCache().getAll()];
    return JSON.stringify([
      cached.map(({ state }) => state),
      document.documentElement.outerHTML,
      [location.href, history.state, document.cookie, { ...localStorage }, { ...sessionStorage }],
    ]);
  });
}
