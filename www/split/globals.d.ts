/** The files of the two parts, the namespace by which they import from each other, and the placeholders' table. */
declare const PARTS: { first: string; rest: string; namespace: string; table: string };

/** Defined only where the engine is split. */
declare var startInParts: (() => Promise<void>) | undefined;

/** What worker.js adds to the engine's imports. */
declare var extraImports: object | undefined;
