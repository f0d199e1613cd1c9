/** Whether a document could link to a file of this name. */
export const mentions = (text: string, name: string) => text.includes(name) || text.includes(encodeURI(name));
