export const OLDEST_POSTGRES = 15;
