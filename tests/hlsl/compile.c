// Compiles HLSL files with Microsoft's compilers, under the flags that wgpu gives them.
//
//     compile.exe FILE.fxc|FILE.dxc...
//
// A file's extension names its compiler, and its first line is `// ENTRY_POINT PROFILE`. The compilers'
// DLLs lie beside this program.

#define COBJMACROS
#include <d3dcompiler.h>
#include <stdio.h>
#include <string.h>

// As much of DXC's COM interfaces as is called. Each begins with IUnknown's three methods.
typedef struct { const void *text; SIZE_T length; UINT code_page; } DxcBuffer;
typedef struct DxcResult {
    struct {
        void *unknown[3];
        HRESULT (*GetStatus)(struct DxcResult *, HRESULT *);
        void *GetResult;
        HRESULT (*GetErrorBuffer)(struct DxcResult *, ID3DBlob **);
    } *methods;
} DxcResult;
typedef struct DxcCompiler {
    struct {
        void *unknown[3];
        HRESULT (*Compile)(struct DxcCompiler *, DxcBuffer *, LPCWSTR *, UINT32, void *, REFIID, DxcResult **);
    } *methods;
} DxcCompiler;
static const GUID DXC_CLASS = {0x73e22d93, 0xe6ce, 0x47f3, {0xb5, 0xbf, 0xf0, 0x66, 0x4f, 0x39, 0xc1, 0xb0}};
static const GUID DXC_COMPILER_3 = {0x228b4687, 0x5a6a, 0x4730, {0x90, 0x0c, 0x97, 0x02, 0xb2, 0x20, 0x3f, 0x54}};
static const GUID DXC_RESULT = {0x58346cda, 0xdde7, 0x4497, {0x94, 0x61, 0x6f, 0x87, 0xaf, 0x5e, 0x06, 0x59}};

static void *function(const char *library, const char *name) {
    void *found = GetProcAddress(LoadLibraryA(library), name);
    if (!found) {
        fprintf(stderr, "cannot load %s\n", library);
        exit(2);
    }
    return found;
}

static HRESULT with_fxc(const char *text, const char *entry, const char *profile, ID3DBlob **errors) {
    pD3DCompile compile = function("d3dcompiler_47.dll", "D3DCompile");
    ID3DBlob *code;
    // Its optimiser takes minutes over the surface shader, and runs after all that can be refused.
    UINT flags = D3DCOMPILE_ENABLE_STRICTNESS | D3DCOMPILE_SKIP_OPTIMIZATION;
    return compile(text, strlen(text), "hlsl", NULL, NULL, entry, profile, flags, 0, &code, errors);
}

static HRESULT with_dxc(const char *text, const char *entry, const char *profile, ID3DBlob **errors) {
    HRESULT (*create)(REFCLSID, REFIID, DxcCompiler **) = function("dxcompiler.dll", "DxcCreateInstance");
    wchar_t wide_entry[256], wide_profile[256];
    mbstowcs(wide_entry, entry, 256);
    mbstowcs(wide_profile, profile, 256);
    LPCWSTR arguments[] = {L"-E", wide_entry, L"-T", wide_profile, L"-HV", L"2018", L"-no-warnings", L"-Ges"};
    DxcBuffer source = {text, strlen(text), CP_UTF8};
    DxcCompiler *compiler;
    DxcResult *result;
    HRESULT status = create(&DXC_CLASS, &DXC_COMPILER_3, &compiler);
    if (SUCCEEDED(status)) {
        status = compiler->methods->Compile(compiler, &source, arguments, ARRAYSIZE(arguments), NULL, &DXC_RESULT, &result);
    }
    if (SUCCEEDED(status)) {
        result->methods->GetStatus(result, &status);
        result->methods->GetErrorBuffer(result, errors);
    }
    return status;
}

int main(int count, char **arguments) {
    static char text[1 << 22];
    int failures = 0;
    for (int index = 1; index < count; index++) {
        char entry[256], profile[256];
        FILE *file = fopen(arguments[index], "rb");
        text[file ? fread(text, 1, sizeof text - 1, file) : 0] = 0;
        ID3DBlob *errors = NULL;
        DWORD start_ms = GetTickCount();
        HRESULT status = E_FAIL;
        if (sscanf(text, "// %255s %255s", entry, profile) == 2) {
            status = (strstr(arguments[index], ".fxc") ? with_fxc : with_dxc)(text, entry, profile, &errors);
        }
        printf("%s %s, %lu ms\n", FAILED(status) ? "FAILED" : "ok", arguments[index], GetTickCount() - start_ms);
        if (FAILED(status) && errors) {
            printf("%.*s\n", (int)ID3D10Blob_GetBufferSize(errors), (char *)ID3D10Blob_GetBufferPointer(errors));
        }
        fflush(stdout);
        failures += FAILED(status);
    }
    return failures > 0;
}
