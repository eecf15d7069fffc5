    - name: Keep the failure
      ansible.builtin.set_fact:
        scarpia_run: >-
          {%- set result = ansible_failed_result -%}
          {%- set cause = result.msg | default('') -%}
          {%- if 'rc' in result and 'stderr_lines' in result -%}
          {%-   set errors = result.stderr_lines | select('match', '.ERROR.: ') | list or result.stderr_lines -%}
          {%-   set last = [] if scarpia_is_secret else errors[-1:] -%}
          {%-   set cause = (['exit status ' ~ result.rc] + last) | join(': ') -%}
          {%- elif 'scarpia: ' in cause -%}
          {%-   set cause = cause.split('scarpia: ')[-1] -%}
          {%- elif scarpia_is_secret -%}
          {%-   set cause = 'the cause is hidden, since a secret is involved' -%}
          {%- endif -%}
          {{- scarpia_run | combine({'failed': scarpia_action.handler | default(-1),
                                     'error': scarpia_run.error | default(scarpia_action.entity ~ ' ' ~ scarpia_action.name ~ ': ' ~ cause)}) -}}
      no_log: true
