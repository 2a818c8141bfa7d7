// Serves one whole release with no network. A newer one is fetched beside it, and takes over once every tab has closed.
import { keepShared } from "../photo/unsent";
import type { Loose } from "../shared/types";
import { cacheOf } from "./shelf";

declare const RELEASE: { page: string; files: string[] }; // `hivesight site` puts it at the top of the file
const [{ registration, clients }, on]: [Loose, Loose] = [self, addEventListener];
const home: string = registration.scope;
const files = new Set(RELEASE.files.map((name) => home + name));

async function install() {
  const cache = (await cacheOf(home)) as Cache;
  await Promise.all([...files].map(async (file) => (await cache.match(file)) ?? cache.add(file)));
}

async function activate() {
  const cache = (await cacheOf(home)) as Cache;
  await Promise.all((await cache.keys()).map((request) => files.has(request.url) || cache.delete(request)));
  await clients.claim();
}

async function received(request: Request) {
  for (const photo of (await request.formData()).getAll("photo")) if (photo instanceof Blob) await keepShared(photo);
  return Response.redirect(`${home}#shared`, 303);
}

const kept = async (request: Request) => (await (await cacheOf(home))?.match(request.url)) ?? fetch(request);

on("install", (event: Loose) => event.waitUntil(install()));
on("activate", (event: Loose) => event.waitUntil(activate()));
on("fetch", (event: Loose) => {
  const address = event.request.url.replace(/[?#].*/, "");
  if (address === `${home}shared-photo` && event.request.method === "POST") event.respondWith(received(event.request));
  else if (address === home || address === `${home}index.html`)
    event.respondWith(new Response(RELEASE.page, { headers: { "Content-Type": "text/html; charset=utf-8" } }));
  else if (files.has(address)) event.respondWith(kept(event.request));
});
