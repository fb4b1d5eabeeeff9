import { handleHandshake, handleIngestPost } from "@/lib/api/handlers/handle-ingest";
import { bodyOf } from "@/lib/api/read-body";
import { toResponse } from "@/lib/api/responses";
import { getServices } from "@/lib/base/process/services";
import { META_SIGNATURE_HEADER } from "@/lib/base/signing/meta-signature";

interface IngestRoute {
  params: Promise<{ sourceId: string }>;
}

export async function GET(request: Request, { params }: IngestRoute): Promise<Response> {
  return toResponse(
    await handleHandshake(await getServices(), (await params).sourceId, new URL(request.url).searchParams),
  );
}

export async function POST(request: Request, { params }: IngestRoute): Promise<Response> {
  const signature = request.headers.get(META_SIGNATURE_HEADER) ?? undefined;
  return toResponse(
    await handleIngestPost(await getServices(), (await params).sourceId, signature, bodyOf(request)),
  );
}
