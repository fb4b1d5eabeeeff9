import type { StandInTemplate, TemplateComponent } from "./meta-stand-in/state";

const body = (text: string): TemplateComponent => ({ type: "BODY", text });
const header = (format: string): TemplateComponent => ({ type: "HEADER", format });
const SHOP_BUTTON = { type: "URL", text: "See it", url: "https://shop.example.com/{{1}}" };
const CARD = {
  components: [
    header("IMAGE"),
    body("Now {{1}}."),
    { type: "BUTTONS", buttons: [{ type: "QUICK_REPLY", text: "More like this" }, SHOP_BUTTON] },
  ],
};

function template(
  name: string,
  components: TemplateComponent[],
  more: Partial<StandInTemplate> = {},
): StandInTemplate {
  const usual = {
    language: "en_US",
    status: "APPROVED",
    category: "UTILITY",
    parameter_format: "POSITIONAL",
  };
  return { name, ...usual, components, ...more };
}

/** A made-up template of each kind that is filled in differently, as Meta lists them, and two that cannot be sent. */
export const TEMPLATES: StandInTemplate[] = [
  template("order_update", [body("Hello {{1}}, your order {{2}} is on its way.")]),
  template("opening_hours", [
    body("We are open from nine to five."),
    { type: "FOOTER", text: "Made-up shop" },
  ]),
  template(
    "booking_reminder",
    [
      { ...header("TEXT"), text: "See you on {{day}}" },
      body("Hello {{first_name}}, we expect you at {{time}}."),
    ],
    { parameter_format: "NAMED" },
  ),
  template("parcel_photo", [header("IMAGE"), body("We left order {{1}} here.")]),
  template("assembly_video", [header("VIDEO"), body("This is how it goes together.")]),
  template("invoice", [header("DOCUMENT"), body("Here is the invoice for order {{1}}.")]),
  template("pickup_point", [header("LOCATION"), body("Order {{1}} is waiting here.")]),
  template("track_order", [
    body("Your order has left."),
    {
      type: "BUTTONS",
      buttons: [
        { type: "QUICK_REPLY", text: "Thanks" },
        { type: "PHONE_NUMBER", text: "Call us", phone_number: "+12025550100" },
        { type: "URL", text: "Track", url: "https://shop.example.com/orders/{{1}}" },
      ],
    },
  ]),
  template(
    "sign_in_code",
    [
      body("*{{1}}* is your verification code."),
      {
        type: "BUTTONS",
        buttons: [{ type: "URL", text: "Copy code", url: "https://otp.example.com/?code={{1}}" }],
      },
    ],
    { category: "AUTHENTICATION" },
  ),
  template(
    "weekend_offer",
    [
      { type: "LIMITED_TIME_OFFER", limited_time_offer: { text: "Ends soon", has_expiration: true } },
      body("Hello {{1}}, lamps are a fifth off."),
      { type: "BUTTONS", buttons: [{ type: "COPY_CODE", text: "Copy offer code" }, SHOP_BUTTON] },
    ],
    { category: "MARKETING" },
  ),
  template("new_arrivals", [body("Hello {{1}}, these are new."), { type: "CAROUSEL", cards: [CARD, CARD] }], {
    category: "MARKETING",
  }),
  template("summer_sale", [body("The sale has begun.")], { category: "MARKETING", status: "PAUSED" }),
  template("winter_sale", [body("The sale has begun.")], { category: "MARKETING", status: "PENDING" }),
];
