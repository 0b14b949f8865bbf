import js from '@eslint/js';

export default [
  js.configs.recommended,
  {
    rules: {
      // tsc knows each file's globals, and checks names against them.
      'no-undef': 'off',
      eqeqeq: 'error',
      'max-len': ['error', { code: 120 }],
      'no-shadow': 'error',
      'no-var': 'error',
      'prefer-const': 'error',
    },
  },
  {
    files: ['src/**/*.js'],
    languageOptions: { sourceType: 'script' },
    rules: {
      'no-restricted-properties': [
        'error',
        ...['innerHTML', 'outerHTML', 'insertAdjacentHTML'].map((property) => ({
          property,
          message: "Users' names must stay text.",
        })),
      ],
    },
  },
];
