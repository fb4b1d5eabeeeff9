import { BellRing, CheckCheck, KeyRound, Moon, type LucideIcon } from "lucide-react";
import type { Hours } from "@/lib/inbox/automations/opening-hours";
import { DEFAULT_COOLDOWN_MINUTES } from "@/lib/inbox/automations/schemas";
import { keywordFilter, textReply, type Settings } from "./automation-values";

export const BLANK: Settings = {
  name: "",
  enabled: true,
  event_types: ["message.inbound"],
  filter: null,
  hours: null,
  cooldown_minutes: DEFAULT_COOLDOWN_MINUTES,
  actions: [textReply("")],
};

/** In the viewer's own time zone. */
export function officeHours(when: Hours["when"]): Hours {
  return {
    time_zone: new Intl.DateTimeFormat().resolvedOptions().timeZone,
    open: [{ days: ["mon", "tue", "wed", "thu", "fri"], from: "09:00", to: "17:00" }],
    when,
  };
}

export function readyMade(): { icon: LucideIcon; purpose: string; settings: Settings }[] {
  return [
    {
      icon: Moon,
      purpose: "Tell someone who writes while you are closed when to expect you.",
      settings: {
        ...BLANK,
        name: "Answer out of hours",
        hours: officeHours("closed"),
        cooldown_minutes: 12 * 60,
        actions: [textReply("Thank you for your message. We are closed now, and will answer when we open.")],
      },
    },
    {
      icon: KeyRound,
      purpose: "Send a fixed answer to a message that is one of your words.",
      settings: {
        ...BLANK,
        name: "Answer a keyword",
        filter: keywordFilter(["hours", "opening hours"]),
        cooldown_minutes: 5,
        actions: [textReply("We are open from Monday to Friday, 9:00 to 17:00.")],
      },
    },
    {
      icon: CheckCheck,
      purpose: "Show the blue ticks as soon as a message arrives.",
      settings: {
        ...BLANK,
        name: "Mark messages read",
        cooldown_minutes: 0,
        actions: [{ type: "mark_read" }],
      },
    },
    {
      icon: BellRing,
      purpose: "Hear of it when someone stops marketing messages, or writes STOP.",
      settings: {
        ...BLANK,
        name: "Alert on an opt-out",
        event_types: ["message.inbound", "user.preferences_updated"],
        filter: { $or: [{ "data.user_preferences.value": "stop" }, keywordFilter(["stop", "unsubscribe"])] },
        actions: [{ type: "alert" }],
      },
    },
  ];
}
