/** Meta adds members without notice, and Postern passes them on. These types name the common ones. */
export interface JsonObject {
  [member: string]: unknown;
}

export interface NumberData extends JsonObject {
  messaging_product: string;
  metadata: { display_phone_number: string; phone_number_id: string };
}

export interface Contact extends JsonObject {
  wa_id?: string;
  user_id?: string;
  profile?: { name?: string; username?: string };
}

export interface MetaError extends JsonObject {
  code: number;
  title?: string;
  message?: string;
  error_data?: { details?: string };
}

export interface Media extends JsonObject {
  id: string;
  mime_type: string;
  sha256?: string;
  caption?: string;
  filename?: string;
}

export interface Message extends JsonObject {
  id: string;
  /** Unix seconds. */
  timestamp: string;
  /** Names the member that has the content: `text`, `image`, `reaction` and so on. */
  type: string;
  from?: string;
  to?: string;
  context?: { id?: string; from?: string; forwarded?: boolean };
  text?: { body: string };
  image?: Media;
  audio?: Media;
  video?: Media;
  document?: Media;
  sticker?: Media;
  location?: { latitude: number; longitude: number; name?: string; address?: string };
  /** A reaction that was taken back has no emoji. */
  reaction?: { message_id: string; emoji?: string };
  button?: { text: string; payload?: string };
  interactive?: JsonObject & {
    type: string;
    button_reply?: { id: string; title: string };
    list_reply?: { id: string; title: string; description?: string };
  };
  errors?: MetaError[];
}

export interface Status extends JsonObject {
  /** The message's wamid. */
  id: string;
  status: "sent" | "delivered" | "read" | "played" | "failed" | (string & {});
  /** Unix seconds. */
  timestamp: string;
  recipient_id?: string;
  biz_opaque_callback_data?: string;
  errors?: MetaError[];
}

export interface TemplateData extends JsonObject {
  /** Beyond 2^53 it is rounded here. The request's body has every digit. */
  message_template_id: number;
  message_template_name: string;
  message_template_language: string;
}
