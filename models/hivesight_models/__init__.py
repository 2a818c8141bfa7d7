"""The ONNX models and their runtime. Internal."""
