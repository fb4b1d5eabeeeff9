import { otherSpellingOf } from "./phone-spellings";

export interface MetaErrorExplanation {
  title: string;
  advice: string;
}

const WAIT_AND_RETRY = "Try again in a few minutes. If it lasts, check Meta's status page.";
const FIX_REQUEST = "The error's details name the parameter. Correct it and send again.";

const ROWS: [codes: number[], title: string, advice: string][] = [
  [
    [0, 190],
    "The access token is expired or invalid",
    "Create a new token, best for a system user, and save it on the source.",
  ],
  [
    [1],
    "Meta could not handle the request",
    "Check the request for mistakes. If there are none, try again later.",
  ],
  [[2, 131016, 133004], "Meta is unavailable for now", WAIT_AND_RETRY],
  [
    [3, 10, 200, 131005],
    "The token lacks a permission",
    "Give it whatsapp_business_messaging and whatsapp_business_management, and access to this account.",
  ],
  [
    [4, 80007],
    "Too many calls to Meta's API",
    "The app or account has used its hourly allowance. Wait, then call less often.",
  ],
  [[33], "The business number was deleted", "Check the phone number id in WhatsApp Manager."],
  [[100, 131009, 135000], "A parameter is wrong", FIX_REQUEST],
  [
    [368, 131031],
    "The account is restricted",
    "Look in WhatsApp Manager for a policy notice or a failed verification, and answer it there.",
  ],
  [
    [2200],
    "Meta could not verify the callback URL",
    "Make sure that the URL is public, uses HTTPS, and has the same verify token as the source.",
  ],
  [
    [130429],
    "The number is sending too fast",
    "Send fewer messages a second, and retry this one after a pause.",
  ],
  [
    [130472],
    "Meta held the message back for an experiment",
    "This person gets no marketing templates for now. You can still reply when they write to you.",
  ],
  [
    [130497],
    "The account may not message this country",
    "Check Meta's messaging policy for your kind of business in that country.",
  ],
  [[131000], "Something went wrong at Meta", WAIT_AND_RETRY],
  [[131008], "A required parameter is missing", FIX_REQUEST],
  [[131021], "The sender and the recipient are the same", "Send to a number other than the business's own."],
  [
    [131026],
    "The message could not be delivered",
    "The person may not use WhatsApp, or may need to update it or accept its terms. Reach them another way.",
  ],
  [
    [131030],
    "The recipient is not on the test list",
    "A test number writes only to approved recipients. Add this one in the app's API setup.",
  ],
  [
    [131035],
    "Meta dropped an inbound message",
    "It cannot be fetched again. If you know who wrote, ask them to send it once more.",
  ],
  [
    [131037],
    "The display name is not approved",
    "Get the number's display name approved in WhatsApp Manager.",
  ],
  [
    [131042],
    "There is a problem with payment",
    "Check the account's payment method, credit line, currency and time zone.",
  ],
  [[131045, 133010], "The number is not registered", "Register it with the Cloud API, then send again."],
  [
    [131047],
    "The 24-hour reply window is shut",
    "Send an approved template, or wait until the person writes again.",
  ],
  [
    [131048],
    "Sending is limited after spam reports",
    "Check the number's quality rating, and write only to people who expect it.",
  ],
  [
    [131049],
    "Meta limited marketing to this person",
    "Wait at least a day before sending them another marketing template.",
  ],
  [[131050], "The person stopped marketing messages", "Send them no more marketing unless they resume it."],
  [
    [131051],
    "The message type is not supported",
    "The Cloud API cannot carry this kind of message. Use, or ask for, another kind.",
  ],
  [[131052], "Meta could not download the person's media", "Ask them to send the file again."],
  [[131053], "Meta could not use your media", "Check the file's type and size, and that its link is public."],
  [
    [131056],
    "Too many messages to one person",
    "Wait before writing to them again. Other recipients are not affected.",
  ],
  [
    [131057],
    "The account is under maintenance",
    "This often means that its throughput is being raised. Try again in a minute.",
  ],
  [
    [131060],
    "The message is not available yet",
    "The whole message often follows in a moment, under the same wamid.",
  ],
  [
    [131062],
    "This message needs a phone number",
    "Authentication templates cannot go to a user id. Send it with to.",
  ],
  [
    [132000],
    "The template has the wrong number of parameters",
    "Send one value for each of the template's variables.",
  ],
  [[132001], "The template was not found", "Check its name and language, and that it is approved."],
  [[132005], "The filled-in template is too long", "Shorten the values of its variables."],
  [
    [132007],
    "The template's content breaks a policy",
    "Read the reason in WhatsApp Manager and edit the template.",
  ],
  [
    [132012],
    "A template parameter has the wrong format",
    "Send each value in the format that the template defines.",
  ],
  [
    [132015],
    "The template is paused for low quality",
    "Improve it or wait for the pause to end, and use another until then.",
  ],
  [[132016], "The template is disabled", "It was paused too often. Create a new one with different content."],
  [
    [132018],
    "A template parameter is not allowed",
    "Take new lines, tabs and long runs of spaces out of the values, and check each button's index and sub_type.",
  ],
  [
    [132068, 132069],
    "The Flow is blocked or throttled",
    "Fix the Flow's endpoint, and check its health in WhatsApp Manager.",
  ],
];

const EXPLANATIONS = new Map(
  ROWS.flatMap(([codes, title, advice]) => codes.map((code) => [code, { title, advice }] as const)),
);

const NOT_ON_TEST_LIST = 131030;

/** What a code in a failed status, a `message.error` or a Graph API answer means, and what to do about it. */
export function explainMetaError(code: number, recipient?: string | null): MetaErrorExplanation | undefined {
  const known = EXPLANATIONS.get(code);
  const other = code === NOT_ON_TEST_LIST && otherSpellingOf(recipient ?? "");
  if (!known || !other) return known;
  return { ...known, advice: `${known.advice} If the list has it as +${other}, send to that spelling.` };
}
