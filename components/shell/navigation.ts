import {
  Activity,
  Bell,
  BookOpen,
  Braces,
  Gauge,
  Inbox,
  Phone,
  RadioTower,
  RotateCcw,
  Send,
  Settings,
  Webhook,
  Zap,
  type LucideIcon,
} from "lucide-react";

export interface Destination {
  href: string;
  label: string;
  icon: LucideIcon;
}

export const MAIN_PAGES: Destination[] = [
  { href: "/", label: "Overview", icon: Gauge },
  { href: "/events", label: "Events", icon: Activity },
  { href: "/deliveries", label: "Deliveries", icon: Send },
  { href: "/endpoints", label: "Endpoints", icon: Webhook },
  { href: "/replays", label: "Replays", icon: RotateCcw },
  { href: "/inbox", label: "Inbox", icon: Inbox },
  { href: "/automations", label: "Automations", icon: Zap },
  { href: "/sources", label: "Sources", icon: RadioTower },
  { href: "/connections", label: "Connections", icon: Phone },
  { href: "/alerts", label: "Alerts", icon: Bell },
  { href: "/settings", label: "Settings", icon: Settings },
];

export const REFERENCE_PAGES: Destination[] = [
  { href: "/catalogue", label: "Event catalogue", icon: BookOpen },
  { href: "/reference", label: "API reference", icon: Braces },
];
