/** Edits of v86's minified devices: what to find, once, and what to put there. `host` is given by the loader. */
const EDITS: [find: string, replacement: string][] = [
  // Views on the memory are proxies, in case it grows. Ours does not.
  ["function k(a,b,c,d){return ", "function k(a,b,c,d){return new a(b.buffer,c,d);"],
  // Numbers are formatted for a log that the release build no longer has.
  ["function y(a,b){", 'function y(a,b){return"";'],
  // A table of 65,536 objects is slow to make and to restore.
  ["for(var b=0;65536>b;b++)this.ports[b]=this.create_empty_entry();", "var b;this.ports=host.createPorts(this);"],
  // The four tables of memory-mapped devices have 32,768 entries each, which a cold loop is slow to fill.
  [
    "for(a>>>=17;0<b;a++)this.cpu.memory_map_read8[a]=c,this.cpu.memory_map_write8[a]=d,this.cpu.memory_map_read32[a]=e,this.cpu.memory_map_write32[a]=f,b-=131072",
    "a>>>=17;b=a+Math.ceil(b/131072);for(const[name,handler]of Object.entries({read8:c,write8:d,read32:e,write32:f})){" +
      'const table=this.cpu["memory_map_"+name];table.length=Math.max(table.length,b);table.fill(handler,a,b)}',
  ],
  // No VMware port, which tells the host's time zone; no CD-ROM drive; no Sound Blaster.
  ["this.devices.vmware=new Qc(this,b),", ""],
  ["c[1][0]={is_cdrom:!0,buffer:a.cdrom},", ""],
  ["this.devices.cdrom=this.devices.ide.secondary.master,", ""],
  ["this.devices.sb16=new D(this,b)", "0"],
  // The bare machine, without the browser's adapters around it.
  ["this.socket=void 0)};}).call(this);", "this.socket=void 0)};host.CPU=S}).call(this);"],
];

export function patchScript(original: string): string {
  return EDITS.reduce(
    (text, [find, replacement]) => {
      const parts = text.split(find);
      if (parts.length !== 2) throw new Error(`v86's script has "${find}" ${parts.length - 1} times, not once.`);
      return parts.join(replacement);
    },
    original.replaceAll(/(?<=[;,{}()=:?&|])\n/g, ""),
  );
}
