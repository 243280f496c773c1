/** Has the generated module export what a file of runtime/typescript makes public. */
export function runtimeText(name: string): string {
  return `export * from "./${name}.ts";`;
}
