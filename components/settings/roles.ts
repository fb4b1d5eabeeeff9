export const ROLE_OPTIONS = [
  { value: "viewer", label: "Viewer", hint: "Sees events, deliveries and messages, and changes nothing." },
  { value: "operator", label: "Operator", hint: "Also manages sources and endpoints, and replays." },
  { value: "owner", label: "Owner", hint: "Also manages settings, API keys and members." },
] as const;
