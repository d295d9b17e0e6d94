export function hex(value: number, digits = 4): string {
  return value.toString(16).toUpperCase().padStart(digits, "0");
}

export function farAddress({ cs, ip }: { cs: number; ip: number }): string {
  return `${hex(cs)}:${hex(ip)}`;
}
