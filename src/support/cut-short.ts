/** For a message: at most so many characters, and "..." if there were more. */
export function cutShort(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most)}...` : text;
}
