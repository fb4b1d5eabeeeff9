BEGIN;

ALTER TABLE "log_heads" ADD COLUMN "has_news" BOOLEAN NOT NULL DEFAULT false;
CREATE INDEX "log_heads_has_news_idx" ON "log_heads"("has_news") WHERE (has_news);

COMMIT;
