BEGIN;

CREATE TABLE "instance" (
    "id" BOOLEAN NOT NULL DEFAULT true,
    "key_check" TEXT NOT NULL,

    CONSTRAINT "instance_pkey" PRIMARY KEY ("id")
);

COMMIT;
