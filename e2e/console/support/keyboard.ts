import type { Locator } from "@playwright/test";

const MAX_TAB_STOPS = 60;

/** Reaches a control as someone with no pointer would. */
export async function tabTo(control: Locator) {
  await control.waitFor();
  for (let stops = 0; stops < MAX_TAB_STOPS; stops++) {
    if (await control.evaluate((element) => element === document.activeElement)) return;
    await control.page().keyboard.press("Tab");
  }
  throw new Error(`The Tab key never reaches ${control}.`);
}
