// The OpenAPI file, shown by Swagger UI. By default it would send the file's address to a validator on the internet.
if (!location.hash) history.replaceState(null, "", "#/readings/read_image");
const options = { validatorUrl: null, deepLinking: true, tryItOutEnabled: true, defaultModelsExpandDepth: 0 };
Reflect.get(window, "SwaggerUIBundle")({ url: "openapi.json", dom_id: "#routes", ...options });
