/** Would add an element with the id `injected` if it were ever taken as HTML. */
export const MARKUP = `<b id="injected">it's "bold"</b> &amp;`;
