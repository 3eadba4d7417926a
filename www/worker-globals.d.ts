declare function importScripts(url: string): void;

/** Declared by the script that wasm-bindgen writes for the worker. */
declare function wasm_bindgen(options: { module_or_path: string }): Promise<WebAssembly.Exports>;

/** The address of the engine's wasm, if the page is a single HTML file. */
declare var packedEngine: string | undefined;

/** Likewise the built-in dialects' tables, by their paths. */
declare var packedDialects: Record<string, string> | undefined;

declare var loadDialectTable: (dialect: string) => string;
