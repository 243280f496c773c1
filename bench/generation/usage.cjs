// Loaded into a measured process. It leaves the process's use of resources in a pipe of its own.
process.on("exit", () => process.getBuiltinModule("node:fs").writeSync(3, JSON.stringify(process.resourceUsage())));
