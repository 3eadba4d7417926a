// What a service worker has beyond the DOM's globals. TypeScript cannot load both libraries at once.

declare const RELEASE: string;
declare const FILES: string[];

declare const registration: ServiceWorkerRegistration;
declare const clients: { claim(): Promise<void> };
declare function skipWaiting(): Promise<void>;

declare function addEventListener(
  type: "install" | "activate",
  listener: (event: { waitUntil(work: Promise<unknown>): void }) => void,
): void;

declare function addEventListener(
  type: "fetch",
  listener: (event: { request: Request; respondWith(response: Promise<Response>): void }) => void,
): void;
