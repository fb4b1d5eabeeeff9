// The businesses that the demo serves as an agency would. Every one is made up.
import { SAMPLE_WABA_ID } from "@/lib/whatsapp/sample-values";

export interface Shop {
  name: string;
  /** Null for the one that belongs to no client yet. */
  externalId: string | null;
  wabaId: string;
  number: { display_phone_number: string; phone_number_id: string };
}

function shop(index: number, name: string, externalId: string | null): Shop {
  return {
    name: `${name} (made up)`,
    externalId,
    wabaId: String(Number(SAMPLE_WABA_ID) + 100 + index),
    number: {
      display_phone_number: String(12025550110 + index),
      phone_number_id: String(100000000000200 + index),
    },
  };
}

/** The shared endpoint's receiver refuses its events. */
export const TROUBLED_SHOP = shop(0, "Harbour Bikes", "harbour-bikes");

export const SHOPS = [
  TROUBLED_SHOP,
  shop(1, "Corner Bakery", "corner-bakery"),
  shop(2, "Lantern Books", "lantern-books"),
  shop(3, "Willow Florist", "willow-florist"),
  shop(4, "Maple Dental", null),
];
