import { useQueryState } from "nuqs";
import { useEffect, useState } from "react";
import type { DialogProps } from "./dialog";

/** The state of a page's dialog for adding something. A link with `?add=1` opens it, once. */
export function useAddDialog(): Pick<DialogProps, "open" | "onOpenChange"> {
  const [asked, setAsked] = useQueryState("add");
  const [open, onOpenChange] = useState(false);
  if (asked !== null && !open) onOpenChange(true);
  useEffect(() => {
    if (asked !== null) void setAsked(null);
  }, [asked, setAsked]);
  return { open, onOpenChange };
}
