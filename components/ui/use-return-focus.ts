import { useRef } from "react";

interface FocusHandlers {
  onOpenAutoFocus: (event: Event) => void;
  onCloseAutoFocus: (event: Event) => void;
}

/** Radix returns focus only to its own trigger, and these dialogs are opened by state: a row, a link, a key. */
export function useReturnFocus(): FocusHandlers {
  const opener = useRef<Element | null>(null);
  return {
    onOpenAutoFocus: () => {
      const focused = document.activeElement;
      // A menu is gone by the time its dialog closes, so focus goes back to the menu's button.
      const menuButtonId = focused?.closest("[role=menu]")?.getAttribute("aria-labelledby");
      opener.current = menuButtonId ? document.getElementById(menuButtonId) : focused;
    },
    onCloseAutoFocus: (event) => {
      event.preventDefault();
      if (opener.current instanceof HTMLElement) opener.current.focus();
    },
  };
}
